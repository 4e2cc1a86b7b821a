/** The session and the state store that all dialects share. This is no API. */
package io.bactrian.catalog.internal;
