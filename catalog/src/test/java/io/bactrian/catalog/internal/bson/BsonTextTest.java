package io.bactrian.catalog.internal.bson;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.testkit.BsonSamples;
import io.bactrian.testkit.MongoServer;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.junit.jupiter.api.Test;

class BsonTextTest {
    @Test
    void aDocumentOfEveryTypeIsReadBackByteForByte() {
        BsonDocument document = BsonSamples.everyType();
        assertThat(BsonSamples.bytes(BsonText.parse(BsonText.json(document)))).isEqualTo(BsonSamples.bytes(document));
    }

    @Test
    void ordinaryValuesAreOrdinaryJson() {
        String json = "{\"_id\": 1, \"a\": [1.0, \"é\", null, {\"b\": true}], \"n\": {\"$numberLong\": \"5\"}}";
        assertThat(BsonText.json(BsonDocument.parse(json))).isEqualTo(json);
    }

    @Test
    void idsThatMongoDbTellsApartHaveTextsOfTheirOwn() {
        List<BsonValue> ids = BsonSamples.ids();
        var collection = MongoServer.replicaSet().newDatabase().getCollection("ids", BsonDocument.class);
        collection.insertMany(
                ids.stream().map(id -> new BsonDocument("_id", id)).toList());

        assertThat(ids.stream().map(BsonText::id)).doesNotHaveDuplicates();
        assertThat(ids.stream().map(BsonText::id).map(BsonText::parseId)).containsExactlyElementsOf(ids);
    }

    @Test
    void commonIdsAreWrittenPlainly() {
        assertThat(BsonText.id(new BsonInt64(7))).isEqualTo("7");
        assertThat(BsonText.id(new BsonString("ada"))).isEqualTo("ada");
        assertThat(BsonText.id(new BsonString("7"))).isEqualTo("\"7\"");
    }
}
