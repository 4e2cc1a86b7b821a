package io.bactrian.camel;

import io.bactrian.testkit.Product;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * A built-in type of a source.
 *
 * @param foreign the column that a user would give it on a server of the other family
 * @param values SQL literals that every target holds
 * @param own literals that only the source's own family holds in a column of that type
 */
record TypeCase(String declaration, String foreign, Form form, List<String> values, List<String> own) {
    /** How a value is read by each server's own SQL, and brought to one spelling. None of it is Bactrian's code. */
    enum Form {
        TEXT("concat(%s)", "convert(%s using utf8mb4)"),
        PADDED("rtrim(%s::text)", "rtrim(convert(%s using utf8mb4))"),
        BYTES("encode(%s, 'hex')", "lower(hex(%s))"),
        NUMBER("%s::text", "cast(%s as char)"),
        YEAR("%s::text", "%s + 0"),
        BOOLEAN("%s::text::boolean::int", "%s + 0"),
        FLOAT("%s::text", "%s * 1e0"),
        DOUBLE("%s::text", "%s * 1e0"),
        TIME("%s::text", "cast(%s as char)"),
        INSTANT("(%s at time zone 'UTC')::text", "cast(%s as char)"),
        BITS("ltrim(%s::text, '0')", "trim(leading '0' from bin(%s))"),
        OCTET("%s::bit(8)::int", "%s + 0"),
        JSON("%s::jsonb::text", "cast(%s as char)");

        private final String postgres;
        private final String mysql;

        Form(String postgres, String mysql) {
            this.postgres = postgres;
            this.mysql = mysql;
        }

        String select(String column, Product product) {
            return "case when " + column + " is not null then "
                    + (product == Product.POSTGRESQL ? postgres : mysql).formatted(column) + " end";
        }

        String spell(String text) {
            return switch (this) {
                case NUMBER ->
                    text.matches("-?[\\d.]+")
                            ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                            : text;
                case FLOAT -> Float.toString((float) Double.parseDouble(text));
                case DOUBLE -> Double.valueOf(text).toString();
                case TIME, INSTANT -> text.replaceFirst("(\\.\\d*?)0*$", "$1").replaceFirst("\\.$", "");
                default -> text;
            };
        }
    }

    static TypeCase type(String declaration, String foreign, Form form, String... values) {
        return new TypeCase(declaration, foreign, form, List.of(values), List.of());
    }

    TypeCase andOwn(String... literals) {
        return new TypeCase(declaration, foreign, form, values, List.of(literals));
    }

    List<String> valuesFor(boolean sameFamily) {
        return sameFamily ? Stream.concat(values.stream(), own.stream()).toList() : values;
    }
}
