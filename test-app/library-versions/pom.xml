<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-test-app</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lockweave-library-versions</artifactId>
  <description>One class path for each further version of a library that tests run on.</description>
  <packaging>pom</packaging>

  <modules>
    <module>hibernate-4</module>
    <module>hibernate-5</module>
    <module>hibernate-6</module>
    <module>eclipselink-2</module>
    <module>eclipselink-4</module>
    <module>spring-3</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
