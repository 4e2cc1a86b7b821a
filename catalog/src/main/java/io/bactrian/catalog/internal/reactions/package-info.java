/** The target's own triggers and foreign keys: switching them off, and checking in their place. */
package io.bactrian.catalog.internal.reactions;
