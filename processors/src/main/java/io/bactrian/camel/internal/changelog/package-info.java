/** Sends a change log through any stock endpoint. */
package io.bactrian.camel.internal.changelog;
