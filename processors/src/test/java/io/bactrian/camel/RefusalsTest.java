package io.bactrian.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.camel.internal.route.Pipelines;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.Proxy;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes are refused at the start, by cause and remedy, before anything is made at the source. */
class RefusalsTest extends PipelineTestSupport {
    private static final String TABLE = "create table customers(id int primary key)";

    private void assertRefused(String from, String to, String... words) {
        assertThat(refusal(() -> route(from, route -> route.to(to))))
                .contains(words)
                .doesNotContain(source.password());
        assertThat(
                        source.rows(
                                "select 1 from pg_replication_slots where database = current_database() union all select 1 from pg_publication"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insertConflictStrategy=SKIPP                          | | Did you mean SKIP? It takes UPSERT, SKIP, FAIL
            insertConflictStratgy=FAIL                            | | Did you mean insertConflictStrategy?
            entity.public.customers.insertConflict=FAIL           | | Did you mean entity.public.customers.insertConflictStrategy?
            entity.public.customer.insertConflictStrategy=FAIL    | | Did you mean public.customers?
            entity.customers.insertConflictStrategy=FAIL          | | Did you mean public.customers?
            entity.public.customers.applyThreads=2                | | Unknown option entity.public.customers.applyThreads
            table=a&table=b                                       | | given twice
            applyThreads=0                                        | | from 1 to 64
            onUpdate.at=${nonsense}                               | | ${nonsense}
            | databaseHost=x                                        | Did you mean databaseHostname?
            | offsetStorageFileName=x                               | offsetStorageFileName cannot be set
            | additionalProperties.decimal.handling.mode=double     | value modes
            | snapshotMode=inital                                   | Did you mean INITIAL?
            | pluginName=decoderbufs                                | pgoutput
            | databaseSslkey=a&tail%41                              | Write that value as RAW(...)
            | maxBatchSize=many                                     | maxBatchSize
            | tableIncludeList=public.(                             | regular expression
            """)
    void aWrongOptionIsNamed(String targetOptions, String sourceOptions, String words) {
        databases(TABLE);
        assertRefused(
                sourceUri(Objects.toString(sourceOptions, "")), targetUri(Objects.toString(targetOptions, "")), words);
    }

    @Test
    void anUnknownDataSourceIsNamed() {
        databases(TABLE);
        assertRefused(sourceUri(""), "bactrian:jdbc:warehous", "Did you mean warehouse?");
    }

    @Test
    void anUnreachableSourceAtTheFirstStart() {
        databases(TABLE);
        Proxy proxy = closing(source.newProxy());
        proxy.refuse();
        assertRefused(sourceUri(proxy.port(), ""), targetUri(""), ":" + proxy.port(), "Check the host and the port");
    }

    @Test
    void anUnreachableTargetAtTheFirstStart() {
        databases(TABLE);
        Proxy proxy = closing(target.newProxy());
        proxy.refuse();
        context.getRegistry().bind("away", target.dataSource(proxy));
        assertRefused(sourceUri(""), "bactrian:jdbc:away", "away", "Check the host and the port");
    }

    @ParameterizedTest
    @CsvSource({
        "nologin, 0, databaseUser",
        "login, 0, REPLICATION",
        "login replication, 0, GRANT CREATE ON DATABASE",
        "login replication, 1, GRANT SELECT ON",
        "login replication, 2, owner"
    })
    void aMissingPrivilegeComesWithItsGrant(String attributes, int grants, String words) {
        databases(TABLE);
        String user = id + "_limited";
        source.execute("create role " + user + " " + attributes + " password '" + source.password() + "'");
        Stream.of("grant create on database " + source.name(), "grant select on customers")
                .limit(grants)
                .forEach(grant -> source.execute(grant + " to " + user));
        assertRefused(
                sourceUri("").replace("databaseUser=" + source.user(), "databaseUser=" + user), targetUri(""), words);
    }

    @Test
    void aUserWithJustTheNeededPrivilegesCanUseTheOwnersPublication() {
        databases(TABLE);
        String user = id + "_reader";
        source.execute(
                "create role " + user + " login replication password '" + source.password() + "'",
                "grant select on customers to " + user,
                "create publication theirs for table customers",
                "insert into customers values (1)");
        route(
                sourceUri("publicationName=theirs").replace("databaseUser=" + source.user(), "databaseUser=" + user),
                route -> route.to(targetUri(FAIL)));
        expectPhase(Phase.STREAMING);
        source.execute("insert into customers values (2)");
        expectSame("select * from customers order by id");
        assertThat(Pipelines.of(context).wirings().get(0).source().traces())
                .singleElement()
                .asString()
                .contains("slot");
    }

    @Test
    void twoSchemasDoNotMeetInOneTableByAccident() {
        databases(TABLE);
        source.execute("create schema eu", "create table eu.customers(id int primary key)");
        assertRefused(sourceUri(""), targetUri(""), "eu.customers", "public.customers", "table=${schema}_${table}");
    }

    @Test
    void aPipelineHasOneTarget() {
        databases(TABLE);
        assertThat(refusal(() ->
                        route(sourceUri(""), route -> route.to(targetUri("")).to(targetUri("table=other")))))
                .contains("more than one target");
    }

    @Test
    void aPipelineNeedsATarget() {
        databases(TABLE);
        assertRefused(sourceUri(""), "log:changes", "has no target");
    }

    @Test
    void aPipelineNeedsAnId() throws Exception {
        databases(TABLE);
        context.start();
        assertThatThrownBy(() -> RouteBuilder.addRoutes(
                        context, routes -> routes.from(sourceUri("")).to(targetUri(""))))
                .hasMessageContaining("needs an id");
    }

    @Test
    void theGeneratedMetadataIsInPlace() {
        PropertyConfigurerGetter configurer =
                (PropertyConfigurerGetter) context.getComponent("bactrian").getEndpointPropertyConfigurer();
        assertThat(configurer.getOptionType("createTables", false)).isEqualTo(Boolean.class);
        assertThat(context.getCamelContextExtension()
                        .getEndpointUriFactory("bactrian")
                        .secretPropertyNames())
                .contains("databasePassword");
    }
}
