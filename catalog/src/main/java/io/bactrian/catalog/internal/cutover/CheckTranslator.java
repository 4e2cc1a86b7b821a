package io.bactrian.catalog.internal.cutover;

import io.bactrian.ColumnType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a check for another kind of server. It takes only what means the same on all of them: NULL tests, comparisons
 * and sums of numbers, lengths of texts, comparisons of date columns, and equality of texts that both ends compare
 * exactly. Anything else is a {@link NotCarriedException}.
 */
final class CheckTranslator {
    private enum Sort {
        TRUTH,
        NUMBER,
        TEXT,
        /** Text under a collation that ignores case or accents. */
        LOOSE_TEXT,
        DATE,
        TIME,
        TIMESTAMP,
        OTHER
    }

    /** {@code literal}: the value of a literal, or null. */
    private record Term(String sql, Sort sort, @Nullable String literal) {}

    private static final Set<String> TEXT_TYPES = Set.of("text", "character varying", "text[]", "character varying[]");

    private final TokenCursor sql;
    private final boolean mysql;
    private final TablePair pair;
    private final JdbcSchema target;

    private CheckTranslator(String condition, boolean mysql, TablePair pair, JdbcSchema target) {
        this.sql = new TokenCursor(condition, mysql);
        this.mysql = mysql;
        this.pair = pair;
        this.target = target;
    }

    /** {@code mysql}: whether the condition is in the words of MySQL or MariaDB, rather than PostgreSQL's. */
    static String translate(String condition, boolean mysql, TablePair pair, JdbcSchema target) {
        CheckTranslator translator = new CheckTranslator(condition, mysql, pair, target);
        String translated = of(Sort.TRUTH, translator.disjunction());
        require(translator.sql.atEnd());
        return translated;
    }

    private static void require(boolean sure) {
        if (!sure) {
            throw new NotCarriedException("it has no sure equivalent");
        }
    }

    private static String of(Sort sort, Term term) {
        require(term.sort == sort);
        return term.sql;
    }

    private static Term truth(String sql) {
        return new Term("(" + sql + ")", Sort.TRUTH, null);
    }

    private Term disjunction() {
        Term left = conjunction();
        while (sql.accept("or")) {
            left = truth(of(Sort.TRUTH, left) + " or " + of(Sort.TRUTH, conjunction()));
        }
        return left;
    }

    private Term conjunction() {
        Term left = negation();
        while (sql.accept("and")) {
            left = truth(of(Sort.TRUTH, left) + " and " + of(Sort.TRUTH, negation()));
        }
        return left;
    }

    private Term negation() {
        return sql.accept("not") ? truth("not " + of(Sort.TRUTH, negation())) : comparison();
    }

    private Term comparison() {
        Term left = sum();
        if (sql.accept("is", "null")) {
            return truth(left.sql + " is null");
        } else if (sql.accept("is", "not", "null")) {
            return truth(left.sql + " is not null");
        } else if (sql.accept("in") || sql.accept("=", "any")) {
            return truth(left.sql + " in (" + members(left) + ")");
        } else if (sql.accept("not", "in") || sql.accept("<>", "all")) {
            return truth(left.sql + " not in (" + members(left) + ")");
        } else if (sql.peek().is("not", "between")) {
            String not = sql.accept("not") ? " not" : "";
            require(sql.accept("between"));
            String least = comparable(left, sum(), true);
            require(sql.accept("and"));
            return truth(left.sql + not + " between " + least + " and " + comparable(left, sum(), true));
        } else if (sql.peek().is("=", "<>", "!=", "<", "<=", ">", ">=")) {
            SqlToken operator = sql.next();
            return truth(
                    left.sql + " " + operator.value() + " " + comparable(left, sum(), !operator.is("=", "<>", "!=")));
        }
        return left;
    }

    /** Returns the right side. The order of texts depends on the collation. */
    private static String comparable(Term left, Term right, boolean ordered) {
        if (left.sort == Sort.LOOSE_TEXT || right.sort == Sort.LOOSE_TEXT) {
            throw new NotCarriedException("it compares text under a collation that ignores case or accents");
        }
        require(left.sort != Sort.OTHER && !(ordered && left.sort == Sort.TEXT));
        return of(left.sort, right);
    }

    /** Reads MySQL's {@code (1, 2)}, or PostgreSQL's {@code ((ARRAY['a'::character varying])::text[])}. */
    private String members(Term left) {
        require(sql.accept("("));
        boolean nested = !mysql && sql.accept("(");
        require(mysql || sql.accept("array", "["));
        List<String> members = new ArrayList<>();
        do {
            members.add(comparable(left, sum(), false));
        } while (sql.accept(","));
        require(mysql || sql.accept("]"));
        require(!nested || (sql.accept(")", "::") && TEXT_TYPES.contains(sql.typeName())));
        require(sql.accept(")"));
        return String.join(", ", members);
    }

    private Term sum() {
        Term left = product();
        while (sql.peek().is("+", "-")) {
            left = number(of(Sort.NUMBER, left) + " " + sql.next().value() + " " + of(Sort.NUMBER, product()));
        }
        return left;
    }

    private Term product() {
        Term left = operand();
        while (sql.accept("*")) {
            left = number(of(Sort.NUMBER, left) + " * " + of(Sort.NUMBER, operand()));
        }
        return left;
    }

    private static Term number(String sql) {
        return new Term("(" + sql + ")", Sort.NUMBER, null);
    }

    private Term operand() {
        if (sql.accept("-")) {
            return number("- " + of(Sort.NUMBER, operand()));
        }
        Term term = primary();
        while (sql.accept("::")) {
            term = cast(term, sql.typeName());
        }
        return term;
    }

    /** Only casts that change no value. PostgreSQL prints a negative number as {@code '-1'::integer}. */
    private static Term cast(Term term, String type) {
        if (TEXT_TYPES.contains(type)) {
            require(term.sort == Sort.TEXT);
            return term;
        }
        String literal = term.literal;
        if (literal != null && type.matches("smallint|integer|bigint|numeric|double precision")) {
            require(literal.matches(type.contains("int") ? "-?\\d+" : "-?\\d+(\\.\\d+)?"));
            return new Term("(" + literal + ")", Sort.NUMBER, literal);
        }
        require(term.sort == Sort.NUMBER && type.equals("numeric"));
        return term;
    }

    private Term primary() {
        if (sql.accept("(")) {
            Term inner = disjunction();
            require(sql.accept(")"));
            return inner;
        } else if (sql.accept("char_length", "(")
                || sql.accept("character_length", "(")
                || (!mysql && sql.accept("length", "("))) {
            Term text = sum();
            require(sql.accept(")") && (text.sort == Sort.TEXT || text.sort == Sort.LOOSE_TEXT));
            return new Term("char_length(" + text.sql + ")", Sort.NUMBER, null);
        }
        SqlToken token = sql.next();
        if (mysql && token.is("_utf8mb4", "_utf8mb3", "_utf8", "_latin1", "_ascii")) {
            token = sql.next();
            // Outside ASCII, what is printed depends on the character sets of two sessions.
            require(token.type() == SqlToken.Type.STRING && token.value().matches("\\p{ASCII}*"));
        }
        if (token.type() == SqlToken.Type.NUMBER) {
            return new Term(token.value(), Sort.NUMBER, token.value());
        } else if (token.type() == SqlToken.Type.STRING) {
            return new Term(target.literal(token.value()), Sort.TEXT, token.value());
        } else if (token.is("true", "false")) {
            return new Term(token.value(), Sort.TRUTH, null);
        }
        require(pair.source().field(token.value()).isPresent() && !sql.peek().is("("));
        TablePair.ColumnLink column = pair.link(token.value());
        return new Term(target.quote(column.target().name()), sort(column), null);
    }

    private static Sort sort(TablePair.ColumnLink column) {
        Sort sort = sort(column.from().kind());
        if (sort != sort(column.to().kind())) {
            return Sort.OTHER;
        }
        return sort == Sort.TEXT && !(column.source().exact() && column.target().exact()) ? Sort.LOOSE_TEXT : sort;
    }

    private static Sort sort(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Sort.TRUTH;
            case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> Sort.NUMBER;
            case TEXT -> Sort.TEXT;
            case DATE -> Sort.DATE;
            case TIME -> Sort.TIME;
            case TIMESTAMP, INSTANT -> Sort.TIMESTAMP;
            default -> Sort.OTHER;
        };
    }
}
