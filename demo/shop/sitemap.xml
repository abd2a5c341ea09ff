<?xml version="1.0" encoding="UTF-8"?>
<!-- These addresses are relative so that the example works wherever it is put. Search engines want absolute ones. -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>./</loc></url>
  <url><loc>teas/sencha.html</loc></url>
  <url><loc>teas/oolong.html</loc></url>
  <url><loc>teas/rooibos.html</loc></url>
  <url><loc>brewing.html</loc></url>
  <url><loc>shipping.html</loc></url>
  <url><loc>zh.html</loc></url>
</urlset>
