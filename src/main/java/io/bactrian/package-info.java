/** What the steps of a route see: batches of changes, their rows and the strategies. */
package io.bactrian;
