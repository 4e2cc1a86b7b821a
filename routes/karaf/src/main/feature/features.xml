<?xml version="1.0" encoding="UTF-8"?>
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="bactrian-${project.version}">
  <feature name="bactrian" version="${project.version}" description="Bactrian with its own Camel and Debezium, for plain Karaf">
    <bundle>mvn:io.bactrian/bactrian-karaf/${project.version}</bundle>
  </feature>

  <feature name="bactrian-core" version="${project.version}" description="Bactrian's core and its catalog of targets">
    <bundle dependency="true">mvn:com.fasterxml.jackson.core/jackson-annotations/${jackson.version}</bundle>
    <bundle dependency="true">mvn:com.fasterxml.jackson.core/jackson-core/${jackson.version}</bundle>
    <bundle dependency="true">mvn:com.fasterxml.jackson.core/jackson-databind/${jackson.version}</bundle>
    <bundle>mvn:io.bactrian/bactrian-core/${project.version}</bundle>
    <bundle>mvn:io.bactrian/bactrian-catalog/${project.version}</bundle>
  </feature>

  <feature name="camel-bactrian" version="${project.version}" description="The bactrian: component, for camel-karaf">
    <feature version="[${camel.version},5)">camel-core</feature>
    <feature version="[${camel.version},5)">camel-jdbc</feature>
    <feature version="${project.version}">bactrian-core</feature>
    <bundle>mvn:io.bactrian/bactrian-sources/${project.version}</bundle>
    <bundle>mvn:io.bactrian/camel-bactrian/${project.version}</bundle>
  </feature>
</features>
