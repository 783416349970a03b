package com.acme.persistence.jpa;

import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entity with ordered lists and maps. When it is woven, it records its own changes. */
@Entity
@Table(name = "playlist")
public class Playlist {
  @Id private long id;
  private String title;

  @ElementCollection
  @CollectionTable(name = "song", joinColumns = @JoinColumn(name = "playlist_id"))
  @OrderColumn(name = "place")
  @Column(name = "name")
  private List<String> songs = new ArrayList<String>();

  @ElementCollection
  @CollectionTable(name = "genre", joinColumns = @JoinColumn(name = "playlist_id"))
  @Column(name = "name")
  private List<String> genres = new ArrayList<String>();

  @ElementCollection
  @CollectionTable(name = "play", joinColumns = @JoinColumn(name = "playlist_id"))
  @MapKeyColumn(name = "name")
  @Column(name = "times")
  private Map<String, Integer> plays = new HashMap<String, Integer>();

  @ManyToMany(cascade = CascadeType.PERSIST)
  @JoinTable(
      name = "queued",
      joinColumns = @JoinColumn(name = "playlist_id"),
      inverseJoinColumns = @JoinColumn(name = "track_id"))
  @OrderColumn(name = "place")
  private List<Track> queue = new ArrayList<Track>();

  @ManyToMany(cascade = CascadeType.PERSIST)
  @JoinTable(
      name = "shortcut",
      joinColumns = @JoinColumn(name = "playlist_id"),
      inverseJoinColumns = @JoinColumn(name = "track_id"))
  @MapKeyColumn(name = "button")
  private Map<String, Track> shortcuts = new HashMap<String, Track>();

  @OneToMany(mappedBy = "playlist", cascade = CascadeType.PERSIST)
  @OrderColumn(name = "place")
  private List<Track> tracks = new ArrayList<Track>();

  @OneToMany(cascade = CascadeType.PERSIST)
  @JoinColumn(name = "bonus_of")
  @OrderColumn(name = "bonus_place")
  private List<Track> bonusTracks = new ArrayList<Track>();

  @OneToMany(cascade = CascadeType.PERSIST)
  @JoinColumn(name = "theme_of")
  @MapKeyColumn(name = "mood")
  private Map<String, Track> themes = new HashMap<String, Track>();

  protected Playlist() {}

  Playlist(long id) {
    this.id = id;
  }

  public void setTitle(String title) {
    this.title = title;
  }

  public List<String> getSongs() {
    return songs;
  }

  public List<String> getGenres() {
    return genres;
  }

  public Map<String, Integer> getPlays() {
    return plays;
  }

  public List<Track> getQueue() {
    return queue;
  }

  public Map<String, Track> getShortcuts() {
    return shortcuts;
  }

  public List<Track> getTracks() {
    return tracks;
  }

  public List<Track> getBonusTracks() {
    return bonusTracks;
  }

  public Map<String, Track> getThemes() {
    return themes;
  }
}
