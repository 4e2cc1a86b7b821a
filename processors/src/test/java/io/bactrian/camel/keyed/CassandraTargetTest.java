package io.bactrian.camel.keyed;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.bactrian.testkit.Daemons;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** A real Cassandra. */
class CassandraTargetTest extends KeyedContract {
    private final int port = Daemons.cassandra();
    private CqlSession session;

    @BeforeEach
    void connect() {
        session = closing(eventually()
                .ignoreExceptions()
                .until(
                        () -> CqlSession.builder()
                                .addContactPoint(new InetSocketAddress(Daemons.HOST, port))
                                .withLocalDatacenter("datacenter1")
                                .build(),
                        Objects::nonNull));
        execute("create keyspace " + id + " with replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    }

    private List<Row> execute(String cql) {
        return session.execute(SimpleStatement.newInstance(cql).setTimeout(Duration.ofMinutes(1)))
                .all();
    }

    @Override
    protected String uri() {
        return "bactrian:cql:" + Daemons.HOST + ":" + port + "/" + id + "?";
    }

    @Override
    protected List<Map<String, String>> read(String table) {
        return execute("select * from " + id + "." + table).stream()
                .map(row -> IntStream.range(0, row.size())
                        .filter(i -> !row.isNull(i))
                        .boxed()
                        .collect(Collectors.toMap(
                                i -> row.getColumnDefinitions().get(i).getName().asInternal(),
                                i -> (table.equals("kinds") ? row.getType(i).asCql(false, false) + " " : "")
                                        + row.getObject(i))))
                .toList();
    }

    @Override
    protected String provokeRefusal() {
        execute("create table " + id + ".refused (id int primary key, name ascii)");
        return "'é'";
    }

    @Override
    protected String refusalWords() {
        return "column name cannot hold the value unchanged";
    }

    @Override
    protected Map<String, String> kinds() {
        return Map.of(
                "id",
                "bigint 9007199254740993",
                "price",
                "decimal 1.25",
                "yes",
                "boolean true",
                "day",
                "date 2025-03-30",
                "at",
                "text 2025-10-26T00:30:00.000001Z",
                "doc",
                "text {\"a\": [1]}");
    }
}
