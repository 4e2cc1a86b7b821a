package io.bactrian.catalog.jdbc;

import static java.util.Objects.requireNonNull;

import io.bactrian.Column;
import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;

/**
 * The types of the columns that Bactrian creates. A kind that has no line, or whose values its line cannot hold, is
 * stored as text. A dialect fills it in once, and then only reads it.
 */
public final class TypeTable {
    private static final int USUAL_DIGITS = 6;
    private static final int SHORT_TEXT = 64;
    private static final int BYTES_PER_CHARACTER = 4;

    private final Map<Kind, String> plain = new EnumMap<>(Kind.class);
    private final Map<Kind, Sized> sized = new EnumMap<>(Kind.class);
    private String family = "";
    private BiFunction<ColumnType, Boolean, Optional<String>> own = (type, key) -> Optional.of(type.declaration());
    private int maxScale;
    private int keyBytes = Integer.MAX_VALUE;
    private int rowBytes = Integer.MAX_VALUE;

    private int unitsPerCharacter = 1;

    private record Sized(String template, int max, String unlimited) {}

    private TypeTable() {}

    public static TypeTable types() {
        return new TypeTable();
    }

    /** The {@link ColumnType#origin} whose declarations are used as they are. */
    public TypeTable family(String origin) {
        family = origin;
        return this;
    }

    /** As {@link #family(String)}, where a function of a type, and whether it is in the key, may turn one down. */
    public TypeTable family(String origin, BiFunction<ColumnType, Boolean, Optional<String>> declaration) {
        own = declaration;
        return family(origin);
    }

    public TypeTable type(Kind kind, String declaration) {
        plain.put(kind, declaration);
        return this;
    }

    public TypeTable numbers(String smallint, String integer, String bigint, String real, String doubles) {
        return type(Kind.SMALLINT, smallint)
                .type(Kind.INTEGER, integer)
                .type(Kind.BIGINT, bigint)
                .type(Kind.REAL, real)
                .type(Kind.DOUBLE, doubles);
    }

    /** A type of time with this many digits after the seconds. */
    public TypeTable time(Kind kind, String declaration, int digits) {
        sized.put(kind, new Sized(declaration, digits, ""));
        return this;
    }

    /** Decimals up to a precision and a scale. {@code unlimited} is the type that holds any, or empty. */
    public TypeTable decimal(String template, int precision, int scale, String unlimited) {
        maxScale = scale;
        sized.put(Kind.DECIMAL, new Sized(template, precision, unlimited));
        return this;
    }

    /** Text of at most {@code max} units, and longer text. A character takes up to {@code units} of them. */
    public TypeTable text(String template, int max, int units, String unlimited) {
        unitsPerCharacter = units;
        sized.put(Kind.TEXT, new Sized(template, max, unlimited));
        return this;
    }

    public TypeTable binary(String template, int max, String unlimited) {
        sized.put(Kind.BINARY, new Sized(template, max, unlimited));
        return this;
    }

    /** The most bytes in a key, which then takes no unlimited type, and in a row's columns of limited length. */
    public TypeTable limits(int key, int row) {
        keyBytes = key;
        rowBytes = row;
        return this;
    }

    /** The declaration of each of a table's columns. */
    public List<String> declare(List<Column> columns, List<String> key) {
        List<Column> keyColumns =
                columns.stream().filter(column -> key.contains(column.name())).toList();
        int keyShare = share(keyColumns, keyBytes);
        int rowShare = share(columns, rowBytes);
        return columns.stream()
                .map(column -> key.contains(column.name())
                        ? declare(column.type(), true, keyShare)
                        : declare(column.type(), false, rowShare))
                .toList();
    }

    /** The most bytes that each column may take, so that all fit: short ones leave their rest to the others. */
    private int share(List<Column> columns, int budget) {
        if (budget == Integer.MAX_VALUE) {
            return budget;
        }
        long[] widths = columns.stream()
                .mapToLong(column -> width(column.type()))
                .sorted()
                .toArray();
        long left = budget;
        for (int i = 0; i < widths.length; i++) {
            long share = left / (widths.length - i);
            if (widths[i] > share) {
                return (int) share;
            }
            left -= widths[i];
        }
        return budget;
    }

    private long width(ColumnType type) {
        long size = type.size() < 0 ? Integer.MAX_VALUE : type.size();
        if (type.kind() == Kind.BINARY) {
            return size;
        }
        return natural(type).isPresent()
                ? 32
                : Math.min(Integer.MAX_VALUE, (long) characters(type) * BYTES_PER_CHARACTER);
    }

    private String declare(ColumnType type, boolean key, int bytes) {
        if (!family.isEmpty()
                && type.origin().equals(family)
                && !type.declaration().isEmpty()) {
            Optional<String> declared = own.apply(type, key);
            if (declared.isPresent()) {
                return declared.get();
            }
        }
        if (type.kind() == Kind.BINARY) {
            return variable(Kind.BINARY, type.size() < 0 ? Integer.MAX_VALUE : type.size(), bytes, 1, key);
        }
        return natural(type)
                .orElseGet(() ->
                        variable(Kind.TEXT, characters(type), bytes / BYTES_PER_CHARACTER, unitsPerCharacter, key));
    }

    private String variable(Kind kind, int wanted, int room, int units, boolean key) {
        Sized line = requireNonNull(sized.get(kind));
        int most = Math.min(room, line.max() / units);
        if (wanted > most && !(key && keyBytes != Integer.MAX_VALUE)) {
            return line.unlimited();
        }
        return Syntax.format(line.template(), Math.max(1, Math.min(wanted, most)) * units);
    }

    private Optional<String> natural(ColumnType type) {
        Sized line = sized.get(type.kind());
        if (line == null || type.kind() == Kind.TEXT) {
            return Optional.ofNullable(plain.get(type.kind()));
        } else if (type.kind() != Kind.DECIMAL) {
            return (type.scale() < 0 ? USUAL_DIGITS : type.scale()) > line.max()
                    ? Optional.empty()
                    : Optional.of(line.template());
        }
        int precision = Math.max(type.size(), type.scale());
        boolean fits = type.size() > 0 && type.scale() >= 0 && precision <= line.max() && type.scale() <= maxScale;
        return fits
                ? Optional.of(Syntax.format(line.template(), precision, type.scale()))
                : Optional.of(line.unlimited()).filter(name -> !name.isEmpty());
    }

    private static int characters(ColumnType type) {
        return switch (type.kind()) {
            case CHAR, TEXT, BITS -> type.size() < 0 ? Integer.MAX_VALUE : type.size();
            case UUID -> 36;
            case DECIMAL ->
                (type.size() < 0 || type.scale() < 0) ? Integer.MAX_VALUE : Math.max(type.size(), type.scale()) + 3;
            case JSON, OTHER, BINARY -> Integer.MAX_VALUE;
            default -> SHORT_TEXT;
        };
    }
}
