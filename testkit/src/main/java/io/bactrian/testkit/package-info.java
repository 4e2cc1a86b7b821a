/** Real database servers for tests. Each starts when it is first asked for, and lasts as long as the JVM. */
package io.bactrian.testkit;
