package com.acme.persistence.jpa;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Converter;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;
import java.util.regex.Pattern;

/** An entity with no version, and with values that do not equal a copy of themselves. */
@Entity
@Table(name = "subscription")
public class Subscription {
  @Id private long id;
  private String note;

  @Convert(converter = TopicsAsText.class)
  private Topics topics;

  @Convert(converter = SaltedKeywords.class)
  private Keywords keywords;

  public void setNote(String note) {
    this.note = note;
  }

  public void addTopic(String topic) {
    topics = new Topics(topics.names + "," + topic);
  }

  public void addKeyword(String keyword) {
    keywords = new Keywords(keywords.pattern + "|" + keyword);
  }

  /** Each copy has a field of its own, which the column does not store. */
  public static class Topics {
    final UUID instance = UUID.randomUUID();
    final String names;

    Topics(String names) {
      this.names = names;
    }
  }

  /** Stores only the names. */
  @Converter
  public static class TopicsAsText implements AttributeConverter<Topics, String> {
    @Override
    public String convertToDatabaseColumn(Topics topics) {
      return topics == null ? null : topics.names;
    }

    @Override
    public Topics convertToEntityAttribute(String text) {
      return text == null ? null : new Topics(text);
    }
  }

  /** A {@code Pattern} has no {@code equals}, and its fields are closed to reflection. */
  public static class Keywords {
    final Pattern pattern;

    Keywords(String regex) {
      pattern = Pattern.compile(regex);
    }
  }

  /** As with encryption, it never gives the same text twice. */
  @Converter
  public static class SaltedKeywords implements AttributeConverter<Keywords, String> {
    @Override
    public String convertToDatabaseColumn(Keywords keywords) {
      return keywords == null ? null : UUID.randomUUID() + ":" + keywords.pattern;
    }

    @Override
    public Keywords convertToEntityAttribute(String text) {
      return text == null ? null : new Keywords(text.substring(text.indexOf(':') + 1));
    }
  }
}
