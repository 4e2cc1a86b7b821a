package io.bactrian.sources.internal.relational;

import io.bactrian.Change;

/** Turns a connector's events into the changes that the source made. It may hold some back until their transaction ends. */
public interface ChangeAssembler {
    /** Takes the next event, and the change that it was decoded to. */
    void add(Change change, Message message);

    /** Passes on all that is held. */
    void endTransaction();
}
