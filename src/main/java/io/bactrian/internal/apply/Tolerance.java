package io.bactrian.internal.apply;

import io.bactrian.spi.ForeignKey;
import java.util.List;

/** Says which orphans may pass for now. Whoever lets one pass checks its foreign key in full later. */
public interface Tolerance {
    Tolerance NONE = new Tolerance() {
        @Override
        public boolean awaitsRows(ForeignKey key, boolean withdrawn) {
            return false;
        }

        @Override
        public boolean isAtSourceToo(ForeignKey key, List<String> value) {
            return false;
        }
    };

    /**
     * Whether a snapshot has yet to bring the parents, or to clear the children.
     *
     * @param withdrawn whether the parent went, as opposed to the child having come
     */
    boolean awaitsRows(ForeignKey key, boolean withdrawn);

    /** Whether the source breaks its own foreign key, judging by the children that refer to this value. */
    boolean isAtSourceToo(ForeignKey key, List<String> value);
}
