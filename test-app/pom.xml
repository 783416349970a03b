<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lockweave-test-app</artifactId>
  <description>Applications with real races, the tests that fork them, and the benchmarks.</description>

  <packaging>pom</packaging>

  <modules>
    <module>harness</module>
    <module>billing</module>
    <module>adopted</module>
    <module>shop</module>
    <module>chaos</module>
    <module>hosts</module>
    <module>bank</module>
    <module>bank-current</module>
    <module>operating</module>
    <module>weaving</module>
    <module>bench</module>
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
