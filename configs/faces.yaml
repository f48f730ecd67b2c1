# Frontal faces: the boxes that OpenCV's detectMultiScale gives with its defaults.
# Small faces cost the most time; skip them with, for example, --set faces.min_size=40.
stages:
  - detect:
      name: faces
      cascade: haarcascade_frontalface_alt
      scale_factor: 1.1
      min_neighbors: 3
