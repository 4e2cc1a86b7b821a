package io.bactrian.internal.pipeline.lanes;

import io.bactrian.Change;
import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** An entity's part of a source transaction: the least that is committed at once. It is the same after a replay. */
record TransactionPart(String transaction, long committedAt, String entity) {
    static TransactionPart of(Change change) {
        return new TransactionPart(
                change.transaction().id(), change.transaction().committedAt(), change.entity());
    }

    static byte[] encode(Collection<TransactionPart> parts) {
        Output out = new Output();
        parts.forEach(
                part -> out.text(part.transaction).number(part.committedAt).text(part.entity));
        return out.toBytes();
    }

    static List<TransactionPart> decode(byte[] bytes) {
        List<TransactionPart> parts = new ArrayList<>();
        for (Input in = new Input(bytes); in.hasMore(); ) {
            parts.add(new TransactionPart(in.text(), in.number(), in.text()));
        }
        return parts;
    }
}
