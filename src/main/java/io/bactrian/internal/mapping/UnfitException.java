package io.bactrian.internal.mapping;

/** A change, or all of an entity's, cannot be written to its table as that is. */
public final class UnfitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String remedy;

    /** For a reason that implies its remedy. */
    public UnfitException(String reason) {
        this(reason, "");
    }

    /**
     * Neither text ends with a full stop, or speaks of resuming, which only a pipeline can.
     *
     * @param reason such as "the table lacks the column note"
     * @param remedy such as "Add it"
     */
    public UnfitException(String reason, String remedy) {
        super(remedy.isEmpty() ? reason : reason + ". " + remedy + " and resume");
        this.reason = reason;
        this.remedy = remedy;
    }

    public String reason() {
        return reason;
    }

    /** Empty if the reason says it all. */
    public String remedy() {
        return remedy;
    }

    /** The reason and the remedy as whole sentences, where there is nothing to resume. */
    public String advice() {
        return reason + "." + (remedy.isEmpty() ? "" : " " + remedy + ".");
    }

    /** In the words for a pipeline, with no full stop at the end. */
    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
