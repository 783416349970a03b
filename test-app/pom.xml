<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lockweave-test-app</artifactId>
  <description>Applications with real races, and the tests that fork them.</description>

  <packaging>pom</packaging>

  <modules>
    <module>harness</module>
    <module>scan-and-check</module>
    <module>adoption</module>
    <module>locking</module>
    <module>mixed-versions</module>
    <module>host-compatibility</module>
    <module>application-log</module>
    <module>transactions-java8</module>
    <module>transactions</module>
    <module>http-javax</module>
    <module>http</module>
    <module>library-versions</module>
    <module>persistence</module>
    <module>wildfly</module>
    <module>operations</module>
    <module>discovery</module>
    <module>instrumentation</module>
    <module>jvm-languages</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <opentelemetry-agent.version>2.34.0</opentelemetry-agent.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
