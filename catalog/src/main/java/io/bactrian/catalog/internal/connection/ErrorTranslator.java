package io.bactrian.catalog.internal.connection;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.ErrorClassifier.Signal;
import io.bactrian.catalog.Verdict;
import io.bactrian.catalog.jdbc.Rows;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import io.bactrian.spi.Table;
import java.sql.SQLException;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns a driver's errors into those of the session's contract. */
public final class ErrorTranslator {
    private static final int MAX_TEXT = 2000;

    private final String target;
    private final ErrorClassifier errors;
    private final Rows rows;

    ErrorTranslator(String target, ErrorClassifier errors, Rows rows) {
        this.target = target;
        this.errors = errors;
        this.rows = rows;
    }

    /** The target's own code and text, on one line. */
    public static String text(Signal signal) {
        String text = signal.text().length() > MAX_TEXT ? signal.text().substring(0, MAX_TEXT) + "..." : signal.text();
        StringJoiner codes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (!signal.state().isEmpty()) {
            codes.add("SQLSTATE " + signal.state());
        }
        if (signal.code() != 0) {
            codes.add("code " + signal.code());
        }
        return Values.oneLine(text.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("^\\(conn=\\d+\\) ", ""))
                + codes;
    }

    public String text(SQLException error) {
        return errors.signal(error).map(ErrorTranslator::text).orElseGet(error::toString);
    }

    public Verdict verdict(SQLException error) {
        return errors.classify(error);
    }

    OutageException outage(SQLException error) {
        return new OutageException("\"" + target + "\" is not available: " + text(error), error);
    }

    /** Says what an error means. {@code written} is the table that the statement wrote to, if any. */
    public RuntimeException translate(SQLException error, @Nullable Table written) {
        Verdict verdict = verdict(error);
        if (verdict == Verdict.OUTAGE) {
            return outage(error);
        }
        Rows.Culprit culprit = rows.culprit(error, written)
                .orElseGet(
                        () -> verdict == Verdict.DUPLICATE_KEY ? named(error, written) : new Rows.Culprit(null, null));
        return verdict == Verdict.DUPLICATE_KEY
                ? RefusalException.duplicate(text(error), error, culprit.table(), culprit.index())
                : RefusalException.other(text(error), error, culprit.table());
    }

    /** As {@link #translate}, where what is not allowed or not there is for the user to put right. */
    public RuntimeException translateState(SQLException error) {
        String state = errors.signal(error).map(Signal::state).orElse("");
        return verdict(error) == Verdict.REFUSAL && state.matches("(42|3F|3D)...")
                ? stateForbidden(error)
                : translate(error, null);
    }

    public ConfigurationException stateForbidden(SQLException error) {
        return new ConfigurationException(
                "Cannot keep the pipeline's state on \"" + target + "\": " + text(error)
                        + ". Let the user create, read and write tables named bactrian_* in the connection's default"
                        + " schema, or set stateStore to another database.",
                error);
    }

    /** An index's name alone proves nothing where a trigger may have written to a table with an index of that name. */
    private Rows.Culprit named(SQLException error, @Nullable Table written) {
        if (written == null) {
            return new Rows.Culprit(null, null);
        }
        Optional<String> table = errors.table(error);
        if (table.isPresent() && !table.get().equalsIgnoreCase(written.name())) {
            return new Rows.Culprit(written.triggers() ? Table.id(written.schema(), table.get()) : null, null);
        }
        String index = errors.index(error)
                .filter(name -> table.isPresent() || !written.triggers())
                .filter(name -> written.uniqueIndexes().stream()
                        .anyMatch(own -> own.name().equals(name)))
                .orElse(null);
        return new Rows.Culprit(table.isPresent() ? written.id() : null, index);
    }
}
