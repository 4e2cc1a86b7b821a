package io.bactrian.camel;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.Catalog;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.Verdict;
import io.bactrian.internal.options.Spelling;
import io.bactrian.spi.OutageException;
import io.bactrian.spi.RefusalException;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A target's error classifier as a predicate, for {@code onException(...).onWhen} and {@code doCatch(...).onWhen} around
 * any stock endpoint. It judges the exchange's exception, or the one that was caught, however that is wrapped.
 *
 * <p>In YAML it is a bean with the properties {@code product}, {@code verdict} and {@code table}.
 */
public final class ErrorPredicate implements Predicate {
    private static final int MAX_DEPTH = 32;

    private @Nullable ErrorClassifier errors;
    private Verdict verdict = Verdict.DUPLICATE_KEY;
    private @Nullable String table;

    /** A bean that matches duplicates, once it has its product. */
    public ErrorPredicate() {}

    /** Matches a duplicate key. {@code product} is an id of the catalog, such as {@code postgresql}. */
    public static ErrorPredicate duplicateKey(String product) {
        ErrorPredicate predicate = new ErrorPredicate();
        predicate.setProduct(product);
        return predicate;
    }

    /** As {@link #duplicateKey(String)}, unless the error shows that it arose in another table, such as a trigger's. */
    public static ErrorPredicate duplicateKey(String product, String table) {
        ErrorPredicate predicate = duplicateKey(product);
        predicate.setTable(table);
        return predicate;
    }

    /** Matches what is worth another try: a lost connection, a deadlock. */
    public static ErrorPredicate outage(String product) {
        ErrorPredicate predicate = duplicateKey(product);
        predicate.verdict = Verdict.OUTAGE;
        return predicate;
    }

    public void setProduct(String product) {
        errors = Catalog.load().errors(product);
    }

    /** {@code DUPLICATE_KEY}, {@code OUTAGE} or {@code REFUSAL}, in any letter case. */
    public void setVerdict(String verdict) {
        this.verdict = Spelling.choice("verdict", verdict, Verdict.class);
    }

    /** The table that was written, without its schema. */
    public void setTable(String table) {
        this.table = table;
    }

    @Override
    public boolean matches(Exchange exchange) {
        if (errors == null) {
            throw new ConfigurationException(
                    "An ErrorPredicate has no product. Set it to an id of the catalog, such as postgresql.");
        }
        Throwable error = exchange.getException() != null
                ? exchange.getException()
                : exchange.getProperty(ExchangePropertyKey.EXCEPTION_CAUGHT, Throwable.class);
        return error != null && classify(errors, error) == verdict;
    }

    /** Bactrian's own exceptions have been judged already, with a look-up. */
    private Verdict classify(ErrorClassifier classifier, Throwable error) {
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++) {
            if (cause instanceof DuplicateKeyException) {
                return Verdict.DUPLICATE_KEY;
            } else if (cause instanceof OutageException) {
                return Verdict.OUTAGE;
            } else if (cause instanceof RefusalException refusal) {
                return refusal.isDuplicate() ? Verdict.DUPLICATE_KEY : Verdict.REFUSAL;
            }
            cause = cause.getCause();
        }
        return table == null ? classifier.classify(error) : classifier.classify(error, table);
    }
}
