package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line on routes with no change source, which are in XML here. */
class FileRoutesTest {
    private static final Database DATABASE = Server.postgres().newDatabase();

    @TempDir
    Path folder;

    @BeforeAll
    static void customers() {
        DATABASE.execute("create table customers (id int primary key, name text)", "create table heap (id int)");
    }

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    private String route(String to) throws IOException {
        return Files.writeString(folder.resolve("import.camel.xml"), """
                        <?xml version="1.0" encoding="UTF-8"?>
                        <camel>
                          <bean name="warehouse" type="com.zaxxer.hikari.HikariDataSource" destroyMethod="close">
                            <properties>
                              <property key="jdbcUrl" value="%s"/>
                              <property key="username" value="%s"/>
                              <property key="password" value="%s"/>
                            </properties>
                          </bean>
                          <route id="import">
                            <from uri="file:%s"/>
                            <to uri="%s"/>
                          </route>
                        </camel>
                        """.formatted(
                                DATABASE.jdbcUrl(), DATABASE.user(), DATABASE.password(), folder.resolve("in"), to))
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | bactrian:jdbc:warehouse?table=customers                           | No finding
            1 | bactrian:jdbc:warehouse?table=custmers                            | no table custmers. Did you mean customers?
            1 | bactrian:jdbc:warehouse?table=customers&amp;keyColumns=idd        | column idd, which public.customers lacks
            1 | bactrian:jdbc:warehouse?table=heap                                | enforces no key
            1 | bactrian:jdbc:warehouse?table=customers&amp;recordOverwrites=true | needs a change source
            1 | bactrian:sql:insert into customers (id, nam) values (:#id, :#n)   | Did you mean name?
            1 | bactrian:sql:insert into customers (id) values (abs(:#id))        | computes the key column id
            2 | jdbc:warehouse?insertConflictStrategy=SKIP                        | Put bactrian: in front of it
            2 | jdbc:warehouse                                                    | Put it in front of
            2 | bactrian:jdbc:warehouse?table=customers&keyColumns=id             | line 12: an & must be written as &amp;
            """)
    void checkSaysWhatWouldNotWorkAndTakesNoFile(int code, String to, String words) throws IOException {
        Path waiting =
                Files.writeString(Files.createDirectories(folder.resolve("in")).resolve("a.json"), "{\"id\":9}");
        Outcome outcome = Outcome.of("check", route(to)).exits(code);
        assertThat(outcome.out() + outcome.err()).contains(words);
        assertThat(waiting).exists();
        assertThat(DATABASE.rows("select id from customers where id = 9")).isEmpty();
    }
}
