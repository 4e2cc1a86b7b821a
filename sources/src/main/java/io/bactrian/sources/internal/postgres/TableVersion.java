package io.bactrian.sources.internal.postgres;

import io.bactrian.Shape;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.source.Feed;
import io.bactrian.sources.internal.postgres.PostgresTable.Attribute;
import io.bactrian.sources.internal.postgres.PostgresTable.Part;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What an entity's table was at the pipeline's position, beyond its shape. The log holds no DDL, so the difference between
 * this and the catalog is all there is to tell of it. It is a fact of the entity, and moves with the position.
 *
 * @param present false once the table was dropped, or lost its name
 * @param published see {@link PostgresTable.Membership#version}
 * @param highest the highest number of any column, also of one that the log does not carry
 * @param fields the columns that the log carries, selected or not, in its order
 * @param storages the table itself and its partitions, by their oids
 */
record TableVersion(
        long oid, boolean present, String published, int highest, List<Field> fields, Map<Long, Storage> storages) {
    static final String FACT = "postgres.table";

    /** The {@link Field#number} of a column that only the log knows. */
    static final int UNNUMBERED = 0;

    /** See {@link Attribute}. */
    record Field(
            int number,
            String name,
            long type,
            int modifier,
            boolean required,
            String version,
            List<String> spellings) {
        static Field of(Attribute column) {
            return new Field(
                    column.number(),
                    column.name(),
                    column.type(),
                    column.modifier(),
                    column.required(),
                    column.version(),
                    column.spellings());
        }

        Field relaxed() {
            return new Field(number, name, type, modifier, false, version, spellings);
        }
    }

    /** See {@link Part}. */
    record Storage(long files, String link) {
        static Storage of(Part part) {
            return new Storage(part.files(), part.link());
        }
    }

    static TableVersion of(PostgresTable table) {
        return new TableVersion(
                table.oid(),
                true,
                table.membership().version(),
                table.attributes().stream().mapToInt(Attribute::number).max().orElse(0),
                table.attributes().stream()
                        .filter(Attribute::logged)
                        .map(Field::of)
                        .toList(),
                table.parts().stream().collect(Collectors.toMap(Part::oid, Storage::of)));
    }

    /** The stored versions, by entity. */
    static Map<String, TableVersion> stored(Feed feed) {
        Map<String, TableVersion> versions = new HashMap<>();
        for (Shape entity : feed.entities()) {
            String fact = feed.fact(entity.entity(), FACT);
            if (fact != null) {
                versions.put(entity.entity(), decode(fact));
            }
        }
        return versions;
    }

    /**
     * The table that this one of an entity has become by a rename. If another table has taken the old name, or the new name
     * had a table, it is a swap instead, and each name stays with its entity.
     */
    Optional<PostgresTable> renamed(String entity, CatalogReading catalog, Map<String, TableVersion> versions) {
        return Optional.ofNullable(catalog.byOid().get(oid))
                .filter(table -> present && !catalog.byEntity().containsKey(entity))
                .filter(table -> Optional.ofNullable(versions.get(table.entity()))
                        .filter(TableVersion::present)
                        .isEmpty());
    }

    TableVersion gone() {
        return new TableVersion(oid, false, published, highest, fields, storages);
    }

    TableVersion with(List<Field> others) {
        return new TableVersion(oid, present, published, highest, others, storages);
    }

    Optional<Field> field(String name) {
        return fields.stream().filter(field -> field.name.equals(name)).findFirst();
    }

    /** What a column of a later version of the same table was in this one. */
    Optional<Field> origin(Field later) {
        return fields.stream()
                .filter(field -> (field.number == UNNUMBERED || later.number == UNNUMBERED)
                        ? field.name.equals(later.name)
                        : field.number == later.number)
                .findFirst();
    }

    String encode() {
        Output out = new Output()
                .number(oid)
                .number(present ? 1 : 0)
                .text(published)
                .number(highest)
                .number(fields.size());
        for (Field field : fields) {
            out.number(field.number).text(field.name).number(field.type).number(field.modifier);
            out.number(field.required ? 1 : 0).text(field.version).number(field.spellings.size());
            field.spellings.forEach(out::text);
        }
        new TreeMap<>(storages)
                .forEach((part, storage) ->
                        out.number(part).number(storage.files).text(storage.link));
        return Base64.getEncoder().encodeToString(out.toBytes());
    }

    static TableVersion decode(String fact) {
        Input in = new Input(Base64.getDecoder().decode(fact));
        TableVersion version = new TableVersion(
                in.number(), in.count() == 1, in.text(), in.count(), new ArrayList<>(), new HashMap<>());
        for (int left = in.count(); left > 0; left--) {
            Field field = new Field(
                    in.count(), in.text(), in.number(), in.count(), in.count() == 1, in.text(), new ArrayList<>());
            for (int spellings = in.count(); spellings > 0; spellings--) {
                field.spellings.add(in.text());
            }
            version.fields.add(field);
        }
        while (in.hasMore()) {
            version.storages.put(in.number(), new Storage(in.number(), in.text()));
        }
        return version;
    }
}
