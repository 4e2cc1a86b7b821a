/** The command line's entry point. */
package io.bactrian.app;
