/** The stage between a route's steps and the target: {@code where}, {@code invalidDates}, {@code names} and {@code rename}. */
package io.bactrian.internal.transform;
