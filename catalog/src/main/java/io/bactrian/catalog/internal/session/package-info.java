/** The session that all SQL dialects share. */
package io.bactrian.catalog.internal.session;
