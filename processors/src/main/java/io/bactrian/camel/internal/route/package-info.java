/** A pipeline's consumer and producer in a Camel route. */
package io.bactrian.camel.internal.route;
