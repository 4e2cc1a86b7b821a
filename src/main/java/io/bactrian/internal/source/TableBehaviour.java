package io.bactrian.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bactrian.spi.ForeignKey.Action;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the source does by itself when a row of one table is written. The target must not do it a second time.
 *
 * @param triggers the names of its triggers and rules; null if they cannot be listed
 * @param references its foreign keys
 * @param hasHeirs whether other tables inherit from it, and so have rows that are not its own
 * @param database the id of its database and schema; empty if they have none
 * @param feeders the pipelines that write to its database, as far as their state there can be read
 */
public record TableBehaviour(
        @Nullable List<String> triggers,
        List<Reference> references,
        CascadeLog cascadeLog,
        boolean hasHeirs,
        String database,
        List<Feeder> feeders) {

    /** Of a source that is no target of two-way replication. */
    public TableBehaviour(
            @Nullable List<String> triggers, List<Reference> references, CascadeLog cascadeLog, boolean hasHeirs) {
        this(triggers, references, cascadeLog, hasHeirs, "", List.of());
    }

    /** The name under which it is stored with its entity. */
    public static final String FACT = "behaviour";

    public static final TableBehaviour UNKNOWN = new TableBehaviour(null, List.of(), CascadeLog.UNKNOWN, false);

    /** A foreign key to the entity {@code parent}, which need not be captured. */
    public record Reference(String parent, Action onDelete, Action onUpdate) {}

    /** Where the source's log has the rows that a cascade changed. */
    public enum CascadeLog {
        /** Nothing is known of the source's foreign keys. */
        UNKNOWN,
        /** After the parent's change, as on PostgreSQL. */
        AFTER_PARENT,
        /** Before a parent's delete, and after a parent's update, as from MySQL 9.6 on. */
        BEFORE_DELETE,
        /** Nowhere, as on MariaDB and earlier MySQL. */
        NOWHERE
    }

    public String encode() {
        StringJoiner words = new StringJoiner(" ");
        words.add(cascadeLog.name()).add(Boolean.toString(hasHeirs)).add(Boolean.toString(triggers != null));
        words.add(database).add(feeders.stream().map(Feeder::code).collect(Collectors.joining(",")));
        if (triggers != null) {
            triggers.forEach(name -> words.add(URLEncoder.encode(name, UTF_8)));
        }
        references.forEach(
                each -> words.add(URLEncoder.encode(each.parent, UTF_8) + ":" + each.onDelete + ":" + each.onUpdate));
        return words.toString();
    }

    /** Null is {@link #UNKNOWN}. */
    public static TableBehaviour decode(@Nullable String text) {
        if (text == null) {
            return UNKNOWN;
        }
        List<String> words = List.of(text.split(" ", -1));
        List<String> triggers = new ArrayList<>();
        List<Reference> references = new ArrayList<>();
        for (String word : words.subList(5, words.size())) {
            String[] parts = word.split(":", -1);
            String name = URLDecoder.decode(parts[0], UTF_8);
            if (parts.length == 1) {
                triggers.add(name);
            } else {
                references.add(new Reference(name, Action.valueOf(parts[1]), Action.valueOf(parts[2])));
            }
        }
        return new TableBehaviour(
                Boolean.parseBoolean(words.get(2)) ? triggers : null,
                references,
                CascadeLog.valueOf(words.get(0)),
                Boolean.parseBoolean(words.get(1)),
                words.get(3),
                Stream.of(words.get(4).split(",", -1))
                        .filter(code -> !code.isEmpty())
                        .map(Feeder::of)
                        .toList());
    }
}
