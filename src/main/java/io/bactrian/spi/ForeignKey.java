package io.bactrian.spi;

import java.util.List;

/** A foreign key that the target enforces. Tables are named by {@link Table#id}. */
public record ForeignKey(
        String name,
        String child,
        List<String> childColumns,
        String parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {

    /** What becomes of the children when their parent is deleted, or its key changes. */
    public enum Action {
        /** NO ACTION or RESTRICT. */
        REFUSE,
        CASCADE,
        /** SET NULL or SET DEFAULT. */
        CLEAR,
        /** They may be deleted or changed, and it is not known how. */
        UNKNOWN;

        /** By its name in SQL, such as {@code SET NULL}. */
        public static Action of(String rule) {
            return switch (rule) {
                case "NO ACTION", "RESTRICT" -> REFUSE;
                case "CASCADE" -> CASCADE;
                case "SET NULL", "SET DEFAULT" -> CLEAR;
                default -> UNKNOWN;
            };
        }
    }

    /** A foreign key of which it is only known whether it changes the children. */
    public ForeignKey(
            String name,
            String child,
            List<String> childColumns,
            String parent,
            List<String> parentColumns,
            boolean deleteCascades,
            boolean updateCascades) {
        this(
                name,
                child,
                childColumns,
                parent,
                parentColumns,
                deleteCascades ? Action.UNKNOWN : Action.REFUSE,
                updateCascades ? Action.UNKNOWN : Action.REFUSE);
    }

    /** Whether deleting a parent deletes or changes its children. */
    public boolean deleteCascades() {
        return onDelete != Action.REFUSE;
    }

    /** Whether changing a parent's key changes its children. */
    public boolean updateCascades() {
        return onUpdate != Action.REFUSE;
    }
}
