<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>idmill</groupId>
    <artifactId>idmill-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>idmill-hibernate</artifactId>
  <description>UUIDv7 keys for Hibernate 6 and 7, in the column that keeps them in order.</description>

  <dependencies>
    <dependency>
      <groupId>idmill</groupId>
      <artifactId>idmill</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The application brings its own. The tests run this one jar on 6 and on 7. -->
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>6.6.53.Final</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
