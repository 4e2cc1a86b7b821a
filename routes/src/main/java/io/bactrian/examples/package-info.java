/** Routes in the Java DSL. Each is a whole file that {@code bactrian run} takes. They are no API. */
package io.bactrian.examples;
