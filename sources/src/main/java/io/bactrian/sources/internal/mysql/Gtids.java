package io.bactrian.sources.internal.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The transactions up to a position, by their global ids. They find that position again on a server that has taken over. */
interface Gtids {
    /** The text for transactions of which some have no id, or a tagged one. */
    String UNKNOWN = "?";

    void add(String gtid);

    boolean isWithin(Gtids other);

    /** The same for equal sets, and without spaces. */
    String text();

    static Gtids parse(String text, boolean mariaDb) {
        return mariaDb ? new ByDomain(text) : new ByServer(text);
    }

    /** A set as MySQL prints it, in the form of {@link #text}. */
    static String normalize(String printed) {
        String bare = printed.replaceAll("\\s", "");
        return Pattern.compile(":\\D").matcher(bare).find() ? UNKNOWN : new ByServer(bare).text();
    }

    /** On MySQL, those that have committed. */
    static String executed(MySqlSql sql) {
        return sql.isMariaDb() || !sql.test("select @@global.gtid_mode = 'ON'")
                ? UNKNOWN
                : normalize(sql.value("select @@global.gtid_executed"));
    }

    /** On MariaDB, those before an offset of a file. */
    static String before(MySqlSql sql, String file, long offset) {
        String printed = sql.query(
                        "select binlog_gtid_pos(?, ?)",
                        row -> Objects.toString(row.getString(1), UNKNOWN),
                        file,
                        offset)
                .get(0);
        return printed.equals(UNKNOWN) ? UNKNOWN : new ByDomain(printed).text();
    }

    /** Those before a file. MySQL's own note there leaves out the ones that came with a restored backup. */
    static String before(MySqlSql sql, String file) {
        if (sql.isMariaDb()) {
            return before(sql, file, BinlogPosition.FIRST_OFFSET);
        } else if (!sql.test("select @@global.gtid_mode = 'ON'")) {
            return UNKNOWN;
        }
        String noted = String.join(
                "",
                sql.query(
                        "show binlog events in ? limit 2",
                        row -> row.getString("Event_type").equals("Previous_gtids") ? row.getString("Info") : "",
                        file));
        return normalize(sql.value("select gtid_subtract(concat(?, ',', @@global.gtid_purged), '')", noted));
    }

    /** MySQL's: ranges of numbers, for each server that has written. */
    final class ByServer implements Gtids {
        private final GtidSet set;

        ByServer(String text) {
            this.set = new GtidSet(text);
        }

        @Override
        public void add(String gtid) {
            set.add(gtid);
        }

        @Override
        public boolean isWithin(Gtids other) {
            return set.isContainedWithin(((ByServer) other).set);
        }

        @Override
        public String text() {
            return set.getUUIDSets().stream().map(Object::toString).sorted().collect(Collectors.joining(","));
        }
    }

    /** MariaDB's: the last {@code domain-server-sequence} of each domain. */
    final class ByDomain implements Gtids {
        private final Map<String, String> last = new TreeMap<>();

        ByDomain(String text) {
            Stream.of(text.split(",", -1)).filter(gtid -> !gtid.isEmpty()).forEach(this::add);
        }

        @Override
        public void add(String gtid) {
            last.put(gtid.substring(0, gtid.indexOf('-')), gtid);
        }

        @Override
        public boolean isWithin(Gtids other) {
            return last.entrySet().stream()
                    .allMatch(own -> sequence(own.getValue())
                            <= sequence(((ByDomain) other).last.getOrDefault(own.getKey(), "0")));
        }

        private static long sequence(String gtid) {
            return Long.parseLong(gtid.substring(gtid.lastIndexOf('-') + 1));
        }

        @Override
        public String text() {
            return String.join(",", last.values());
        }
    }
}
