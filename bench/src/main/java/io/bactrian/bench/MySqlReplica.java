package io.bactrian.bench;

import io.bactrian.testkit.Database;
import io.bactrian.testkit.Sql;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** MySQL's own replication with one applier, from where the source's binlog now ends. */
final class MySqlReplica implements Replicator {
    private final Sql target;

    MySqlReplica(Database source, Sql target) {
        this.target = target;
        String[] end = source.rows("show binary log status").get(0).split("\\|", 3);
        target.execute(
                "set global replica_parallel_workers = 1",
                "change replication source to source_host = '" + source.host() + "', source_port = " + source.port()
                        + ", source_user = '" + source.user() + "', source_password = '" + source.password()
                        + "', get_source_public_key = 1, source_ssl = 0, source_auto_position = 0, source_log_file = '"
                        + end[0] + "', source_log_pos = " + end[1]);
    }

    @Override
    public void freeze() {
        target.execute("stop replica");
    }

    @Override
    public void thaw() {
        target.execute("start replica");
    }

    @Override
    public void await(String what, Duration interval, BooleanSupplier condition) {
        Waiting.until(what, interval, condition, () -> String.join("\n", target.rows("show replica status")));
    }

    @Override
    public void close() {
        target.execute("stop replica", "reset replica all");
    }
}
