<tool id="gust_gene_properties" name="GUST gene properties" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from public files, for ranking genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements">
        <requirement type="package" version="2.1.3">diamond</requirement>
    </expand>
    <version_command>gust-gene-properties --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        ## GUST refuses a list whose file name shows it to be of disease genes, so each keeps its name.
        #set $lists = []
        #for $number, $entry in enumerate($function.lists, 1)
            #set $link = 'list_%d_%s' % ($number, re.sub(r'[^A-Za-z0-9.-]', '_', str($entry.file.element_identifier))[:100])
            #silent $lists.append('%s=%s' % ($entry.name, $link))
            ln -s '$entry.file' '$link' &&
        #end for
        gust-gene-properties
            #if $species
                --species '$species'
            #end if
            #for $file in $genes or []
                --genes '$file'
            #end for
            #if $publications
                --publications '$publications'
            #end if
            #for $file in $function.go or []
                --go '$file'
            #end for
            #if $function.ontology
                --ontology '$function.ontology'
            #end if
            #if $function.slim
                --slim '$function.slim'
            #end if
            #for $file in $function.keywords or []
                --keywords '$file'
            #end for
            #for $entry in $lists
                --list '$entry'
            #end for
            #if $homology.proteome
                --proteome '$homology.proteome'
            #end if
            #for $entry in $homology.other_proteomes
                --other-proteome '$entry.name=$entry.file'
            #end for
            #for $entry in $homology.hits
                --hits '$entry.name=$entry.file'
            #end for
            #if $homology.homologene
                --homologene '$homology.homologene'
            #end if
            #if $expression.atlas
                --atlas '$expression.atlas'
            #end if
            #if $expression.tissue
                --tissue '$expression.tissue'
            #end if
            #for $file in $expression.study or []
                --study '$file'
            #end for
            #if $expression.samples
                --samples '$expression.samples'
            #end if
            #for $file in $expression.probes or []
                --probes '$file'
            #end for
            @THREADS@
            --out out/gene_properties.tsv
    ]]></command>
    <inputs>
        <expand macro="species" value="human" help="Any but human and mouse needs a gene table."/>
        <param argument="--genes" type="data" format="@USER_TABLE@" multiple="true" optional="true" label="Gene tables" help="NCBI's gene_info, or a BioMart, HGNC or UniProt table. The first gives the rows. Leave it empty for the bundled genes, which have no NCBI ids."/>
        <param argument="--publications" type="data" format="@USER_TABLE@" optional="true" label="Publications" help="NCBI's gene2pubmed. It only measures the bias towards well-studied genes."/>
        <section name="function" title="Function" expanded="true">
            <param argument="--go" type="data" format="@USER_TABLE@" multiple="true" optional="true" label="GO annotations" help="A GAF file, or NCBI's gene2go."/>
            <param argument="--ontology" type="data" format="obo,@USER_TABLE@" optional="true" label="Gene Ontology" help="go-basic.obo."/>
            <param argument="--slim" type="data" format="obo,@USER_TABLE@" optional="true" label="GO slim" help="goslim_generic.obo, or one id a line."/>
            <param argument="--keywords" type="data" format="@USER_TABLE@" multiple="true" optional="true" label="UniProt keywords" help="A table with Entry or GeneID, and Keywords."/>
            <repeat name="lists" title="Gene list">
                <expand macro="short_name" label="Name of the property" help="Such as housekeeping. Lists of disease genes are refused."/>
                <param name="file" type="data" format="@USER_TABLE@" label="Genes that have it"/>
            </repeat>
        </section>
        <section name="homology" title="Conservation">
            <param argument="--proteome" type="data" format="fasta,fasta.gz" optional="true" label="This species' proteins" help="FASTA whose headers name the gene. Without hits, DIAMOND searches them."/>
            <repeat name="other_proteomes" title="Proteome to search">
                <expand macro="short_name" label="Species" help="Such as fly."/>
                <param name="file" type="data" format="fasta,fasta.gz" label="Its proteins"/>
            </repeat>
            <repeat name="hits" title="Hits of your own search">
                <expand macro="short_name" label="Species searched" help="Write self for the hits within this species."/>
                <param name="file" type="data" format="@USER_TABLE@" label="BLAST or DIAMOND table"/>
            </repeat>
            <param argument="--homologene" type="data" format="@USER_TABLE@" optional="true" label="HomoloGene families" help="homologene.data."/>
        </section>
        <section name="expression" title="Expression">
            <param argument="--atlas" type="data" format="@USER_TABLE@" optional="true" label="Expression in normal tissues" help="TPM from the Human Protein Atlas or GTEx."/>
            <param argument="--tissue" type="text" optional="true" label="Tissue in which the cancer arises" help="As the atlas names it.">
                <expand macro="plain_text"/>
            </param>
            <param argument="--study" type="data" format="@USER_TABLE@" multiple="true" optional="true" label="Matrices of tumour and normal expression" help="One for each study."/>
            <param argument="--samples" type="data" format="@USER_TABLE@" optional="true" label="Their sample sheet" help="The columns sample, group (normal, tumour or metastasis) and, optionally, patient."/>
            <param argument="--probes" type="data" format="@USER_TABLE@" multiple="true" optional="true" label="Genes of an array's probes" help="Such as a GEO platform table."/>
        </section>
    </inputs>
    <outputs>
        <expand macro="file" name="gene_properties" file="gene_properties.tsv" format="tabular" label="properties"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="species" value="simulated"/>
            <param name="genes" value="gene_info.tsv" ftype="tabular"/>
            <param name="publications" value="gene2pubmed.tsv" ftype="tabular"/>
            <section name="function">
                <param name="go" value="gene2go.tsv" ftype="tabular"/>
                <param name="ontology" value="go.obo" ftype="obo"/>
                <param name="slim" value="slim.txt" ftype="txt"/>
                <param name="keywords" value="keywords.tsv" ftype="tabular"/>
                <repeat name="lists">
                    <param name="name" value="housekeeping"/>
                    <param name="file" value="panel.txt" ftype="txt"/>
                </repeat>
            </section>
            <section name="homology">
                <param name="proteome" value="proteins.fa" ftype="fasta"/>
                <repeat name="other_proteomes">
                    <param name="name" value="fly"/>
                    <param name="file" value="proteins.fa" ftype="fasta"/>
                </repeat>
                <param name="homologene" value="homologene.tsv" ftype="tabular"/>
            </section>
            <section name="expression">
                <param name="atlas" value="atlas.tsv" ftype="tabular"/>
                <param name="tissue" value="liver"/>
                <param name="study" value="study.tsv" ftype="tabular"/>
                <param name="samples" value="study_samples.tsv" ftype="tabular"/>
                <param name="probes" value="probes.tsv" ftype="tabular"/>
            </section>
            <output name="gene_properties">
                <assert_contents>
                    <has_text text="GO:0006281"/>
                    <has_text text="housekeeping"/>
                    <has_text text="conservation_fly"/>
                    <has_text text="orthologue_count"/>
                    <has_text text="tissue_enrichment"/>
                    <has_text text="tumour_difference"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="species" value="simulated"/>
            <param name="genes" value="gene_info.tsv" ftype="tabular"/>
            <section name="homology">
                <param name="proteome" value="proteins.fa" ftype="fasta"/>
                <repeat name="hits">
                    <param name="name" value="self"/>
                    <param name="file" value="hits.tsv" ftype="tabular"/>
                </repeat>
            </section>
            <expand macro="output_has" name="gene_properties" pattern="paralogue_score"/>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <section name="function">
                <repeat name="lists">
                    <param name="name" value="special"/>
                    <param name="file" value="census.txt" ftype="txt"/>
                </repeat>
            </section>
            <assert_stderr>
                <has_text text="give the label away"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It makes one table of what is known about every gene: its functions, length, conservation and
expression. *GUST train ranker* learns from that table what cancer genes look like, and *GUST rank genes*
scores the others. No mutations are read.

Every source is optional, and is read as its provider publishes it. A good start for human is NCBI's
``Homo_sapiens.gene_info``, ``goa_human.gaf``, ``go-basic.obo`` and ``goslim_generic.obo`` from the Gene
Ontology, and the Human Protein Atlas's ``rna_tissue_consensus.tsv``. Keywords and lists about disease
are left out, since they would give the answer away.

**Output**

@GENE_PROPERTIES_HELP@

One column follows for each variable that the sources allow, such as *protein_length*, *kinase*,
*conservation_fly* (the best hit's score over the protein's own), *tissue_enrichment* and
*tumour_difference* (-log10 p of tumour against normal).
    ]]></help>
    <expand macro="ranking_citations"/>
</tool>
