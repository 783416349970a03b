<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-test-app</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lockweave-instrumentation</artifactId>
  <description>Every shape of method and class loader, and the tests of weaving, attach and reload.</description>

  <properties>
    <maven.compiler.parameters>true</maven.compiler.parameters>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lockweave</groupId>
      <artifactId>lockweave-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lockweave</groupId>
      <artifactId>lockweave-agent</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lockweave</groupId>
      <artifactId>lockweave-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
