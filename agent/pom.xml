<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lockweave-agent</artifactId>
  <description>The Lockweave agent and its command line.</description>

  <properties>
    <!-- Libraries are unpacked once: after removing or downgrading one, run "mvn clean". -->
    <packed>${project.build.directory}/packed</packed>
    <unused>module-info.class win32-*/** META-INF/MANIFEST.MF META-INF/INDEX.LIST META-INF/maven/** META-INF/versions/** META-INF/native-image/** META-INF/LICENSE* META-INF/NOTICE* META-INF/licenses/**
      net/bytebuddy/build/** net/bytebuddy/agent/builder/**</unused>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lockweave</groupId>
      <artifactId>lockweave-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>${byte-buddy.version}</version>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>${byte-buddy.version}</version>
    </dependency>
    <dependency>
      <groupId>org.mvel</groupId>
      <artifactId>mvel2</artifactId>
      <version>2.5.4.Final</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-analysis</artifactId>
      <version>9.11.1</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.11.1</version>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <!-- The last release that runs on Java 8. -->
      <version>4.9</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.grack</groupId>
      <artifactId>nanojson</artifactId>
      <version>1.9</version>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
    </dependency>
    <!-- The agent reports what Redisson and Netty run into in its own words. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
    </dependency>
    <dependency>
      <groupId>org.redisson</groupId>
      <artifactId>redisson</artifactId>
      <version>${redisson.version}</version>
      <!-- Codecs and APIs that the agent never uses. -->
      <exclusions>
        <exclusion>
          <groupId>javax.cache</groupId>
          <artifactId>cache-api</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.projectreactor</groupId>
          <artifactId>reactor-core</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.reactivestreams</groupId>
          <artifactId>reactive-streams</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.reactivex.rxjava3</groupId>
          <artifactId>rxjava</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.esotericsoftware</groupId>
          <artifactId>kryo</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.jodd</groupId>
          <artifactId>jodd-util</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-codec-compression</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-codec-protobuf</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-codec-marshalling</artifactId>
        </exclusion>
      </exclusions>
    </dependency>

    <dependency>
      <groupId>dev.lockweave</groupId>
      <artifactId>lockweave-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <version>6.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.20.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hibernate</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>5.6.15.Final</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.5.252</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-expression</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.erosb</groupId>
      <artifactId>everit-json-schema</artifactId>
      <version>1.14.6</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>lockweave-agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <classesDirectory>${packed}</classesDirectory>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifestEntries>
              <Premain-Class>dev.lockweave.boot.Boot</Premain-Class>
              <Agent-Class>dev.lockweave.boot.Boot</Agent-Class>
              <Main-Class>dev.lockweave.boot.Boot</Main-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
              <Implementation-Title>Lockweave</Implementation-Title>
              <Implementation-Version>${project.version}</Implementation-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
      <!-- The licences and notices that the bundled libraries carry, each under its jar's name. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>licences</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.lockweave</excludeGroupIds>
              <includes>META-INF/LICENSE*,META-INF/NOTICE*,META-INF/licenses/*</includes>
              <outputDirectory>${packed}/META-INF/third-party</outputDirectory>
              <useSubDirectoryPerArtifact>true</useSubDirectoryPerArtifact>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Everything but the entry points goes in under names that only IsolatedLoader knows. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>hide</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete quiet="true">
                  <fileset dir="${packed}" includes="dev/**,isolated/dev/**"/>
                </delete>
                <unzip dest="${packed}" overwrite="false">
                  <restrict>
                    <path refid="maven.runtime.classpath"/>
                    <name name="*.jar"/>
                  </restrict>
                  <patternset includes="**/*.*" excludes="${unused}"/>
                  <regexpmapper from="^(.*[^/])$" to="isolated/\1.bin"/>
                </unzip>
                <!-- These system properties are meant for the application's own SLF4J. -->
                <replaceregexp match="slf4j\.(provider|internal)" replace="slf4j-\1" flags="g" encoding="ISO-8859-1">
                  <fileset dir="${packed}/isolated/org/slf4j" includes="LoggerFactory.*,helpers/Reporter.*"/>
                </replaceregexp>
                <!-- So are these for its Netty, Byte Buddy and MVEL. Names of classes must not change. -->
                <replaceregexp match="(io\.netty|org\.jboss\.netty|net\.bytebuddy|(?&lt;!org\.)mvel2?)\.(?=[a-z])(?!([a-z0-9]+\.)*[A-Z])" replace="\1-" flags="g" encoding="ISO-8859-1">
                  <fileset dir="${packed}/isolated" includes="io/netty/**/*.class.bin,net/bytebuddy/**/*.class.bin,org/mvel2/**/*.class.bin" excludes="net/bytebuddy/agent/**"/>
                </replaceregexp>
                <!-- MVEL must not start java.util.logging; see the package dev.lockweave.jul. -->
                <replaceregexp match="java/util/logging/" replace="dev/lockweave/jul/" flags="g" encoding="ISO-8859-1">
                  <fileset dir="${packed}/isolated/org/mvel2" includes="*Runtime.*,ast/NewObjectNode.*,conversion/UnitConversion.*,optimizers/**/*Optimizer*,util/ErrorUtil.*"/>
                </replaceregexp>
                <copy todir="${packed}/META-INF">
                  <fileset dir="${project.basedir}/.." includes="LICENSE,NOTICE"/>
                </copy>
                <copy todir="${packed}" includeEmptyDirs="false" overwrite="true">
                  <fileset dir="${project.build.outputDirectory}"/>
                  <firstmatchmapper>
                    <globmapper from="dev/lockweave/boot/*" to="dev/lockweave/boot/*" handledirsep="true"/>
                    <globmapper from="*" to="isolated/*.bin"/>
                  </firstmatchmapper>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
