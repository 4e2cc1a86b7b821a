package io.bactrian.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Reader;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** A real Karaf with no ssh, no RMI and no remote repository, driven through its console. */
class KarafIT extends RuntimeContract {
    private static final String VERSION = Versions.PROJECT;
    private int commands;

    @Override
    Application start() throws Exception {
        String archive = Path.of("target/dependency/apache-karaf.tar.gz")
                .toAbsolutePath()
                .toString();
        assertThat(new ProcessBuilder("tar", "xzf", archive, "--strip-components=1")
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        String repository = Path.of(System.getProperty("runtimes.repository", "target/repository"))
                        .toAbsolutePath()
                        .toUri()
                + "@snapshots@id=";
        change(
                "org.apache.karaf.features.cfg",
                Map.of("featuresBoot", "framework,(wrap),log,shell,bundle,config,feature"));
        change(
                "org.ops4j.pax.url.mvn.cfg",
                Map.of(
                        "org.ops4j.pax.url.mvn.localRepository",
                                folder.resolve("downloads").toString(),
                        "org.ops4j.pax.url.mvn.repositories", repository + "remote",
                        "org.ops4j.pax.url.mvn.defaultRepositories",
                                folder.resolve("system").toUri() + "@id=system," + repository + "built"));
        Files.writeString(folder.resolve("etc/custom.properties"), "karaf.shutdown.port=-1\n");
        Files.copy(
                Path.of("examples/strategies.yaml"),
                Files.createDirectory(folder.resolve("etc/bactrian")).resolve("shop.yaml"));
        Application.write(shop.properties, folder.resolve("etc/io.bactrian.cfg"));

        ProcessBuilder karaf = new ProcessBuilder(folder.resolve("bin/karaf").toString()).directory(folder.toFile());
        karaf.environment().put("JAVA_HOME", System.getProperty("java.home"));
        karaf.environment().put("KARAF_EXEC", "exec");
        karaf.environment().put("EXTRA_JAVA_OPTS", String.join(" ", Application.JVM));
        application = new Application(karaf);
        eventually().until(() -> application.output().contains("karaf@root"));
        command("feature:repo-add mvn:io.bactrian/bactrian-karaf/" + VERSION + "/xml/features");
        command("feature:install bactrian");
        return application;
    }

    /** The changes come while payments are stopped, and the bundle is restarted at once, with some of them on their way. */
    @Override
    void restart(Runnable meanwhile) throws Exception {
        meanwhile.run();
        command("bundle:restart io.bactrian.karaf");
        eventually().until(() -> log().split("The console is at", -1).length == 3);
    }

    @Override
    void afterwards() throws Exception {
        command("config:property-set -p io.bactrian bactrian.routes nowhere");
        eventually().untilAsserted(() -> assertThat(log()).contains("nowhere: there is no such folder"));
        assertThatThrownBy(() -> get(api, "/")).isInstanceOf(ConnectException.class);
        shop.expectRows(
                "select count(*) from pg_stat_activity where usename ~ '_test_'  and datname = current_database()",
                "0");

        shop.source.execute("insert into orders values (5, 'last')");
        command("config:property-set -p io.bactrian bactrian.routes bactrian");
        shop.expectRows("select note from orders where id = 5", "last");

        libraryBundlesResolveWithCamelAlone();
    }

    /** Camel's plain jars are wrapped to stand in for camel-karaf's bundles. */
    private void libraryBundlesResolveWithCamelAlone() throws IOException {
        command("feature:install bactrian-core");
        for (String jar : new String[] {
            "api", "util", "util-json", "support", "core-model", "health", "base", "base-engine", "core-processor"
        }) {
            command("bundle:install 'wrap:mvn:org.apache.camel/camel-%s/%s$Export-Package=*;version=%2$s'"
                    .formatted(jar, Versions.CAMEL));
        }
        command("bundle:install -s mvn:io.bactrian/bactrian-sources/" + VERSION);
        command("bundle:install -s mvn:io.bactrian/camel-bactrian/" + VERSION);
        for (String bundle : new String[] {"core", "catalog", "sources", "camel"}) {
            assertThat(command("bundle:status io.bactrian." + bundle)).contains("Active");
        }
    }

    @Override
    String log() {
        Path file = folder.resolve("data/log/karaf.log");
        return application.output() + (Files.exists(file) ? Resources.text(file) : "");
    }

    /** Returns what the command printed. */
    private String command(String line) throws IOException {
        int before = application.output().length();
        String number = String.valueOf(++commands);
        application.type(line);
        application.type("echo done " + "'' " + number);
        eventually().until(() -> application.output().contains("done  " + number));
        String output = application.output().substring(before);
        assertThat(output).doesNotContain("Error executing command", "Command not found");
        return output;
    }

    private void change(String file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(folder.resolve("etc").resolve(file))) {
            properties.load(reader);
        }
        properties.putAll(values);
        Application.write(properties, folder.resolve("etc").resolve(file));
    }
}
