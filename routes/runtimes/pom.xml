<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Builds the applications in one go. It is not their parent, and no module of Bactrian's build: each stands alone. -->
  <groupId>com.example</groupId>
  <artifactId>runtimes</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>sql-route</module>
    <module>redis-target</module>
    <module>camel-main</module>
    <module>camel-latest</module>
    <module>spring-boot</module>
    <module>quarkus</module>
  </modules>
</project>
