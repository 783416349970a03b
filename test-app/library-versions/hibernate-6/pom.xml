<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-library-versions</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lockweave-hibernate-6</artifactId>
  <description>Hibernate 6, with jakarta.persistence.</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>6.6.13.Final</version>
    </dependency>
  </dependencies>
</project>
