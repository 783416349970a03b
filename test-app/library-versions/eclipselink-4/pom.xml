<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockweave</groupId>
    <artifactId>lockweave-library-versions</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>lockweave-eclipselink-4</artifactId>
  <description>EclipseLink 4, with jakarta.persistence.</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.eclipse.persistence</groupId>
      <artifactId>org.eclipse.persistence.jpa</artifactId>
      <version>4.0.6</version>
    </dependency>
  </dependencies>
</project>
