<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions would be forced on every project that imports it. -->
  <groupId>io.bactrian</groupId>
  <artifactId>bactrian-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Bactrian :: BOM</name>
  <description>The versions of Bactrian's artifacts, and of nothing else</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>camel-bactrian</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-catalog</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-catalog</artifactId>
        <version>${project.version}</version>
        <type>test-jar</type>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-sources</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-app</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-karaf</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.bactrian</groupId>
        <artifactId>bactrian-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
