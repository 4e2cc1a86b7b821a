/** The targets that Bactrian knows: what each can do about a duplicate key, and how it reports one. */
package io.bactrian.catalog;
