/** This package and those below it are no API: they change without notice. */
package io.bactrian.catalog.internal;
