package io.bactrian.catalog.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.spi.LoaderException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.RowBatch.Match;
import io.bactrian.spi.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table of values for a product's own column types. Each goes down every path that a value can take. */
public abstract class TypeCases extends Bench {
    /** What the column gives back, or {@link #REFUSED}. */
    public record Case(String type, Object given, Object held) {}

    protected static final Object REFUSED = new Object();

    protected static Case same(String type, Object value) {
        return new Case(type, value, value);
    }

    protected static Case turns(String type, Object given, Object held) {
        return new Case(type, given, held);
    }

    protected static Case refused(String type, Object given) {
        return new Case(type, given, REFUSED);
    }

    protected abstract Stream<Case> cases();

    private final Map<String, Table> tables = new HashMap<>();

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void aValueArrivesUnchangedOrIsRefusedByItsColumn(Case each) {
        Table table = tables.computeIfAbsent(each.type(), type -> table("id int primary key, subject " + type));
        Object given = each.given();
        if (each.held() == REFUSED) {
            assertThat(refusal(insert(table, row(0, given)))).hasMessageContaining("subject");
            refusal(insert(table, rows(3, i -> row(i, given))));
            refusal(insert(table, rows(40, i -> row(i, given))));
            session.write(insert(table, row(0, null), row(1, null)));
            refusal(update(table, false, row(given, 0), row(given, 1)));
            assertThatThrownBy(() -> session.load(insert(table, row(0, given))))
                    .isInstanceOfAny(RefusalException.class, LoaderException.class);
            return;
        }
        session.write(insert(table, row(0, given)));
        session.write(insert(
                table,
                row(1, given),
                row(2, null),
                row(3, null),
                row(4, null),
                row(5, null),
                row(6, null),
                row(7, null)));
        session.write(update(table, false, row(given, 2), row(given, 3)));
        session.write(update(table, true, row(given, 4), row(each.held(), 5)));
        session.load(update(table, false, row(given, 6)));
        session.load(insert(table, row(8, given)));
        session.write(insert(table, rows(40, i -> row(9 + i, given))));
        assertThat(find(table, 0, 1, 2, 3, 4, 5, 6, 8, 9))
                .allSatisfy(found -> assertThat(found).isEqualTo(each.held()));
        assertThat(find(table, 7)).containsOnlyNulls();
        assertThat(session.write(delete(table, Match.ONE, table.columns(), row(0, given), row(7, null))))
                .isTrue();
    }
}
