/** The bundle for plain Karaf. It exports nothing. */
package io.bactrian.karaf.internal;
