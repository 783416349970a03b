package com.acme.persistence.jpa;

import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * A way to map a collection, with SQL that fills it and SQL by which another node changes it. In
 * the SQL, {@code :id} is the owner, and {@code :a} and {@code :b} are two tracks.
 */
enum CollectionKind {
  ORDERED_VALUES(
      Playlist.class,
      "insert into song values (:id, 0, 'a'), (:id, 1, 'b')",
      "update song set place = 1 - place where playlist_id = :id"),
  REPEATED_VALUES(
      Playlist.class,
      "insert into genre values (:id, 'a'), (:id, 'a'), (:id, 'b')",
      "update genre set name = translate(name, 'ab', 'ba') where playlist_id = :id"),
  MAP_OF_VALUES(
      Playlist.class,
      "insert into play values (:id, 'a', 1), (:id, 'b', 2)",
      "update play set times = 3 - times where playlist_id = :id"),
  ORDERED_MANY_TO_MANY(
      Playlist.class,
      "insert into queued values (:id, 0, :a), (:id, 1, :b)",
      "update queued set place = 1 - place where playlist_id = :id"),
  ORDERED_MAPPED_BY(
      Playlist.class,
      "update track set playlist_id = :id, place = id - :a where id in (:a, :b)",
      "update track set place = 1 - place where id in (:a, :b)"),
  ORDERED_ONE_TO_MANY(
      Playlist.class,
      "update track set bonus_of = :id, bonus_place = id - :a where id in (:a, :b)",
      "update track set bonus_place = 1 - bonus_place where id in (:a, :b)"),
  MEMBERS_OF_A_MANY_TO_MANY_MAP(
      Playlist.class,
      "insert into shortcut values (:id, 'a', :a)",
      "insert into shortcut values (:id, 'b', :b)"),
  KEYS_OF_A_MANY_TO_MANY_MAP(
      Playlist.class,
      "insert into shortcut values (:id, 'a', :a), (:id, 'b', :b)",
      "update shortcut set button = 'c' where playlist_id = :id and button = 'b'"),
  KEYS_OF_A_ONE_TO_MANY_MAP(
      Playlist.class,
      "update track set theme_of = :id, mood = chr(97 + (id - :a)::int) where id in (:a, :b)",
      "update track set mood = 'c' where id = :b"),
  NESTED_EMBEDDED_VALUE(
      Tour.class,
      "insert into concert values (:id, 'a', 'Oslo', :a), (:id, 'b', null, null)",
      "update concert set city = 'Rome' where tour_id = :id and name = 'a'"),
  REFERENCE_IN_AN_EMBEDDED_VALUE(
      Tour.class,
      "insert into concert values (:id, 'a', 'Oslo', :a), (:id, 'b', null, null)",
      "update concert set opener_id = :b where tour_id = :id and name = 'a'"),
  ORDERED_EMBEDDED_VALUES(
      Tour.class,
      "insert into leg values (:id, 1, 'Oslo'), (:id, 0, 'Rome')",
      "update leg set place = 1 - place where tour_id = :id"),
  MAP_OF_EMBEDDED_VALUES(
      Tour.class,
      "insert into booking values (:id, 'a', 'Oslo'), (:id, 'b', 'Rome')",
      "update booking set weekday = translate(weekday, 'ab', 'ba') where tour_id = :id"),
  MAP_BY_IDENTIFIER(
      Tour.class,
      "update track set hit_of = :id where id = :a",
      "update track set hit_of = :id where id = :b"),
  EMBEDDED_KEYS(
      Tour.class,
      "insert into fee values (:id, 'Oslo', 1), (:id, 'Rome', 2)",
      "update fee set amount = 3 - amount where tour_id = :id"),
  ENTITIES_AS_KEYS(
      Tour.class,
      "insert into request values (:id, :a, 1), (:id, :b, 2)",
      "update request set times = 3 - times where tour_id = :id"),
  EMBEDDED_KEYS_OF_A_ONE_TO_MANY_MAP(
      Tour.class,
      "update track set encore_of = :id, city = 'c' || id where id in (:a, :b)",
      "update track set city = 'Rome' where id = :b");

  final Class<?> owner;
  final String fill;
  final String change;

  CollectionKind(Class<?> owner, String fill, String change) {
    this.owner = owner;
    this.fill = fill;
    this.change = change;
  }

  /** Reads the whole collection. */
  String describe(Object entity) {
    Object contents = of(entity);
    Collection<?> elements =
        contents instanceof Map ? ((Map<?, ?>) contents).entrySet() : (Collection<?>) contents;
    List<String> texts = new ArrayList<>();
    for (Object element : elements) {
      texts.add(
          element instanceof Map.Entry<?, ?> entry
              ? entry.getKey() + "=" + entry.getValue()
              : element.toString());
    }
    if (!name().startsWith("ORDERED")) {
      Collections.sort(texts);
    }
    return texts.toString();
  }

  private Object of(Object entity) {
    return switch (this) {
      case ORDERED_VALUES -> ((Playlist) entity).getSongs();
      case REPEATED_VALUES -> ((Playlist) entity).getGenres();
      case MAP_OF_VALUES -> ((Playlist) entity).getPlays();
      case ORDERED_MANY_TO_MANY -> ((Playlist) entity).getQueue();
      case ORDERED_MAPPED_BY -> ((Playlist) entity).getTracks();
      case ORDERED_ONE_TO_MANY -> ((Playlist) entity).getBonusTracks();
      case MEMBERS_OF_A_MANY_TO_MANY_MAP, KEYS_OF_A_MANY_TO_MANY_MAP ->
          ((Playlist) entity).getShortcuts();
      case KEYS_OF_A_ONE_TO_MANY_MAP -> ((Playlist) entity).getThemes();
      case NESTED_EMBEDDED_VALUE, REFERENCE_IN_AN_EMBEDDED_VALUE -> ((Tour) entity).getConcerts();
      case ORDERED_EMBEDDED_VALUES -> ((Tour) entity).getLegs();
      case MAP_OF_EMBEDDED_VALUES -> ((Tour) entity).getBookings();
      case MAP_BY_IDENTIFIER -> ((Tour) entity).getHits();
      case EMBEDDED_KEYS -> ((Tour) entity).getFees();
      case ENTITIES_AS_KEYS -> ((Tour) entity).getRequests();
      case EMBEDDED_KEYS_OF_A_ONE_TO_MANY_MAP -> ((Tour) entity).getEncores();
    };
  }

  /** Puts a new element first in a list, or into a map, in some of them in place of another. */
  @SuppressWarnings("unchecked")
  void add(Object entity, long newId, EntityManager entities) {
    String name = "n" + newId;
    Object contents = of(entity);
    Track track = new Track(newId, this == ORDERED_MAPPED_BY ? (Playlist) entity : null);
    switch (this) {
      case ORDERED_VALUES, REPEATED_VALUES -> ((List<String>) contents).add(0, name);
      case MAP_OF_VALUES -> ((Map<String, Integer>) contents).put("a", (int) (newId % 1000) + 3);
      case ORDERED_MANY_TO_MANY, ORDERED_MAPPED_BY, ORDERED_ONE_TO_MANY ->
          ((List<Track>) contents).add(0, track);
      case MEMBERS_OF_A_MANY_TO_MANY_MAP, KEYS_OF_A_MANY_TO_MANY_MAP ->
          ((Map<String, Track>) contents).put("a", track);
      case KEYS_OF_A_ONE_TO_MANY_MAP -> ((Map<String, Track>) contents).put(name, track);
      case NESTED_EMBEDDED_VALUE, REFERENCE_IN_AN_EMBEDDED_VALUE ->
          ((List<Tour.Concert>) contents).add(0, new Tour.Concert(name));
      case ORDERED_EMBEDDED_VALUES -> ((List<Tour.Venue>) contents).add(0, new Tour.Venue(name));
      case MAP_OF_EMBEDDED_VALUES ->
          ((Map<String, Tour.Venue>) contents).put(name, new Tour.Venue(name));
      case MAP_BY_IDENTIFIER -> ((Map<Long, Track>) contents).put(newId, track);
      case EMBEDDED_KEYS -> ((Map<Tour.Venue, Integer>) contents).put(new Tour.Venue(name), 3);
      case ENTITIES_AS_KEYS -> {
        entities.persist(track);
        ((Map<Track, Integer>) contents).put(track, 3);
      }
      case EMBEDDED_KEYS_OF_A_ONE_TO_MANY_MAP ->
          ((Map<Tour.Venue, Track>) contents).put(new Tour.Venue(name), track);
    }
  }
}
