package io.bactrian.catalog.internal.documents;

import io.bactrian.spi.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the rows of one table become documents. It asks no server, and refuses a value that it would change. */
public interface DocumentLayout<D> {
    /** The columns that make up a document's address; none if addresses are invented. */
    List<TableColumn> addressColumns();

    /** The address that these values of {@link #addressColumns} give. */
    String address(@Nullable Object[] values);

    String addressOf(D document);

    /**
     * A document with some columns set and others removed. It keeps what else {@code base} holds.
     *
     * @param base null for a new document
     * @param values starts with those of {@code set}
     */
    D with(@Nullable D base, List<TableColumn> set, @Nullable Object[] values, List<TableColumn> reset);

    @Nullable
    Object read(D document, TableColumn column);

    /** Whether a unique index other than the address's can tell in which order documents are written. */
    boolean ordered();
}
