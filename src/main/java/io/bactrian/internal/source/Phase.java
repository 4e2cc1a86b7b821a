package io.bactrian.internal.source;

/** What a pipeline is doing. */
public enum Phase {
    STARTING,
    /** Another process holds the lease. */
    STANDBY,
    SNAPSHOT,
    /** The snapshot is applied, and no later commit of the source can be missed. */
    STREAMING,
    /** It waits out an outage, or for room in the backlog. */
    WAITING,
    /** It has given up, until it is started again. */
    FAILED
}
