package com.acme.persistence.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

/** A member of a playlist's collections. */
@Entity
@Table(name = "track")
public class Track {
  @Id private long id;

  @ManyToOne
  @JoinColumn(name = "playlist_id")
  private Playlist playlist;

  protected Track() {}

  Track(long id, Playlist playlist) {
    this.id = id;
    this.playlist = playlist;
  }

  public Playlist getPlaylist() {
    return playlist;
  }

  public void setPlaylist(Playlist playlist) {
    this.playlist = playlist;
  }

  @Override
  public String toString() {
    return "track " + id;
  }
}
