package com.acme.persistence.jpa;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Converter;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An entity with a value that has no {@code equals}, as is common for a JSON column. */
@Entity
@Table(name = "basket")
public class Basket {
  @Id private long id;
  private String note;

  @Convert(converter = ItemsAsText.class)
  private Items items;

  public void setNote(String note) {
    this.note = note;
  }

  public void add(String item) {
    items = new Items(items + "," + item);
  }

  /** The names of what a basket holds. */
  public static class Items {
    private final List<String> names;

    Items(String text) {
      names = new ArrayList<String>(Arrays.asList(text.split(",")));
    }

    @Override
    public String toString() {
      return String.join(",", names);
    }
  }

  /** Stores the names with commas between them. */
  @Converter
  public static class ItemsAsText implements AttributeConverter<Items, String> {
    @Override
    public String convertToDatabaseColumn(Items items) {
      return items == null ? null : items.toString();
    }

    @Override
    public Items convertToEntityAttribute(String text) {
      return text == null ? null : new Items(text);
    }
  }
}
